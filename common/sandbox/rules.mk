#The first process of the sandbox in which a class is graded.

$(B)/warden: $(call objects,common/sandbox/*.c)
	$(call link)
