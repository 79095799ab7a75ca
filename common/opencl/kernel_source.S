// Makes kernel.cl, from the folder in which this is assembled, the C string `kernel_source`.
    .section .rodata
    .globl kernel_source
kernel_source:
    .incbin "kernel.cl"
    .byte 0
    .section .note.GNU-stack, "", %progbits
