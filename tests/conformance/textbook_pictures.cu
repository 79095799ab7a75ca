// Structs with methods in constant memory, a complex type, and an image of bytes.
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include "handle.h"
#define DIM 32
#define INF 2e10f
#define SPHERES 3
#define rnd(x) (x * rand() / RAND_MAX)

struct Sphere {
    float r, b, g, radius, x, y, z;
    __device__ float hit(float ox, float oy, float *n)
    {
        float dx = ox - x, dy = oy - y;
        if (dx * dx + dy * dy < radius * radius) {
            float dz = sqrtf(radius * radius - dx * dx - dy * dy);
            *n = dz / sqrtf(radius * radius);
            return dz + z;
        }
        return -INF;
    }
};
__constant__ Sphere s[SPHERES];

struct cuComplex {
    float r, i;
    __device__ cuComplex(float a, float b) : r(a), i(b)
    {
    }
    __device__ float magnitude2(void)
    {
        return r * r + i * i;
    }
    __device__ cuComplex operator*(const cuComplex &a)
    {
        return cuComplex(r * a.r - i * a.i, i * a.r + r * a.i);
    }
    __device__ cuComplex operator+(const cuComplex &a)
    {
        return cuComplex(r + a.r, i + a.i);
    }
};

__device__ int julia(int x, int y)
{
    cuComplex c(-0.5, 0), a((x - DIM / 2) / 8.0f, (y - DIM / 2) / 8.0f);
    for (int i = 0; i < 3; i++) a = a * a + c;
    return a.magnitude2() < 4;
}

__global__ void kernel(unsigned char *ptr)
{
    int x = threadIdx.x + blockIdx.x * blockDim.x, y = threadIdx.y + blockIdx.y * blockDim.y;
    int offset = x + y * blockDim.x * gridDim.x, nearest = 0;
    float maxz = -INF, n;
    for (int i = 0; i < SPHERES; i++) {
        float t = s[i].hit(x, y, &n);
        if (t > maxz) maxz = t, nearest = i + 1;
    }
    ptr[offset * 4 + 0] = nearest;
    ptr[offset * 4 + 1] = julia(x, y);
    ptr[offset * 4 + 3] = 255;
}

int main(void)
{
    Sphere *temp_s = (Sphere *)malloc(sizeof(Sphere) * SPHERES);
    for (int i = 0; i < SPHERES; i++) {
        temp_s[i].r = rnd(1.0f);
        temp_s[i].x = temp_s[i].y = 8 * (i + 1), temp_s[i].z = 100 * i, temp_s[i].radius = 6.5f;
    }
    HANDLE_ERROR(cudaMemcpyToSymbol(s, temp_s, sizeof(Sphere) * SPHERES));
    free(temp_s);
    unsigned char *dev_bitmap, *pixels = new unsigned char[DIM * DIM * 4];
    HANDLE_ERROR(cudaMalloc((void **)&dev_bitmap, DIM * DIM * 4));
    dim3 grids(DIM / 16, DIM / 16), threads(16, 16);
    kernel<<<grids, threads>>>(dev_bitmap);
    HANDLE_ERROR(cudaMemcpy(pixels, dev_bitmap, DIM * DIM * 4, cudaMemcpyDeviceToHost));
    int sums[2] = {0, 0};
    for (int i = 0; i < DIM * DIM; i++) sums[0] += pixels[4 * i], sums[1] += pixels[4 * i + 1];
    printf("%d %d\n", sums[0], sums[1]);
    HANDLE_ERROR(cudaFree(dev_bitmap));
    delete[] pixels;
}
