// The interop calls' results and error codes. calls.out is what this printed on an H200,
// with CUDA 13.0 and driver 580.178.04:
//     nvcc -Wno-deprecated-declarations calls.cu -lEGL -lOpenGL && ./a.out > calls.out
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <cuda_gl_interop.h>

#include "../conformance/show.h"

__global__ void add_ten(int *values)
{
    values[threadIdx.x] += 10;
}

static bool open_context(void)
{
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(16, devices, &count);
    for (int i = 0; i < count; i++) {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) continue;
        EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
        if (context && eglMakeCurrent(display, NULL, NULL, context)) return true;
    }
    return false;
}

static void show_buffer(void)
{
    int values[3];
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof values, values);
    printf("OpenGL reads %d %d %d\n", values[0], values[1], values[2]);
}

static void todays_calls(GLuint buffer)
{
    cudaGraphicsResource_t resource, second, none = NULL;
    int *values;
    size_t size;
    SHOW(cudaGraphicsGLRegisterBuffer(&resource, buffer + 1, 0));
    SHOW(cudaGraphicsGLRegisterBuffer(&resource, buffer, 64));
    SHOW(cudaGraphicsGLRegisterBuffer(&resource, buffer, 0));
    SHOW(cudaGraphicsResourceGetMappedPointer((void **)&values, &size, resource));
    SHOW(cudaGraphicsUnmapResources(1, &resource));
    SHOW(cudaGraphicsMapResources(0, &resource));
    SHOW(cudaGraphicsMapResources(1, &none));
    SHOW(cudaGraphicsResourceSetMapFlags(resource, 3));
    SHOW(cudaGraphicsMapResources(1, &resource));
    SHOW(cudaGraphicsMapResources(1, &resource));
    SHOW(cudaGraphicsResourceSetMapFlags(resource, 0));
    SHOW(cudaGraphicsResourceGetMappedPointer((void **)&values, &size, resource));
    SHOW_INT(size);
    SHOW(cudaGraphicsResourceGetMappedPointer((void **)&values, NULL, resource));
    add_ten<<<1, 3>>>(values);
    SHOW(cudaGraphicsUnmapResources(1, &resource));
    show_buffer();
    SHOW(cudaGraphicsUnregisterResource(none));
    SHOW(cudaGraphicsGLRegisterBuffer(&second, buffer, 0));
    SHOW(cudaGraphicsUnregisterResource(second));
    SHOW(cudaGraphicsMapResources(1, &resource));
    SHOW(cudaGraphicsResourceGetMappedPointer((void **)&values, &size, resource));
    add_ten<<<1, 3>>>(values);
    SHOW(cudaGraphicsUnregisterResource(resource));
    show_buffer();
}

static void old_calls(GLuint buffer)
{
    int *values = NULL;
    SHOW(cudaGLSetGLDevice(0));
    SHOW(cudaGLMapBufferObject((void **)&values, buffer));
    SHOW(cudaGLRegisterBufferObject(buffer));
    SHOW(cudaGLSetBufferObjectMapFlags(buffer, cudaGLMapFlagsNone));
    SHOW(cudaGLUnmapBufferObject(buffer));
    SHOW(cudaGLMapBufferObject((void **)&values, buffer));
    add_ten<<<1, 3>>>(values);
    SHOW(cudaGLMapBufferObject((void **)&values, buffer));
    SHOW(cudaGLUnmapBufferObject(buffer));
    SHOW(cudaGLMapBufferObjectAsync((void **)&values, buffer, 0));
    add_ten<<<1, 3>>>(values);
    SHOW(cudaGLUnmapBufferObjectAsync(buffer, 0));
    show_buffer();
    SHOW(cudaGLUnregisterBufferObject(buffer));
    SHOW(cudaGLUnregisterBufferObject(buffer));
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    unsigned count;
    int devices[4];
    SHOW(cudaGLGetDevices(&count, devices, 4, cudaGLDeviceListAll));
    if (!open_context()) return 1;
    SHOW(cudaGLGetDevices(&count, devices, 4, (cudaGLDeviceList)0));
    SHOW(cudaGLGetDevices(&count, devices, 4, cudaGLDeviceListAll));
    SHOW_INT(count);
    SHOW_INT(devices[0]);

    const int start[] = {1, 2, 3};
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof start, start, GL_DYNAMIC_DRAW);
    todays_calls(buffer);
    old_calls(buffer);
}
