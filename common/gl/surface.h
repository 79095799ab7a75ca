// Where OpenGL draws. A program links offscreen.c (EGL) or window.c (GLFW).
#ifndef GL_SURFACE_H
#define GL_SURFACE_H

#include <stdbool.h>

extern const bool surface_is_window;

// Makes a context current that CUDA can share buffers with, or abandons the case with the reason.
void surface_open(int width, int height);

// Shows what was drawn, and gets ready for the next frame. False when the user has had enough.
bool surface_present(void);

void surface_close(void);

#endif
