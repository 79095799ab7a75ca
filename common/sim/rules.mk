# The simulator: its runtime library and its source rewriter.

$(B)/common/sim/%.o: INCLUDES += -Icommon/sim -Icommon/sim/include
$(B)/common/backends/sim.o: INCLUDES += -Icommon/sim -Icommon/sim/include

$(B)/libsim.a: $(call objects,common/sim/runtime/*.c common/sim/devices/*.c common/finding.c)

$(B)/rewrite: $(call objects,common/sim/rewriter/*.c)
	$(call link)
