// A course's patterns: tiled convolution with a halo, Kogge-Stone and Brent-Kung scans, and SpMV.
#include <math.h>
#include <stdio.h>
#define RADIUS 1
#define IN_TILE 8
#define OUT_TILE ((IN_TILE)-2 * (RADIUS))
#define SECTION 64

__constant__ float F[2 * RADIUS + 1][2 * RADIUS + 1];

__global__ void convolve(float *N, float *P, size_t pitch, int width, int height)
{
    int col = blockIdx.x * OUT_TILE + threadIdx.x - RADIUS,
        row = blockIdx.y * OUT_TILE + threadIdx.y - RADIUS;
    __shared__ float N_s[IN_TILE][IN_TILE];
    bool inside = row >= 0 && row < height && col >= 0 && col < width;
    N_s[threadIdx.y][threadIdx.x] = inside ? ((float *)((char *)N + row * pitch))[col] : 0.0;
    __syncthreads();
    int tileCol = threadIdx.x - RADIUS, tileRow = threadIdx.y - RADIUS;
    if (inside && tileCol >= 0 && tileCol < OUT_TILE && tileRow >= 0 && tileRow < OUT_TILE) {
        float Pvalue = 0.0f;
        for (int r = 0; r < 2 * RADIUS + 1; r++)
            for (int c = 0; c < 2 * RADIUS + 1; c++)
                Pvalue += F[r][c] * N_s[tileRow + r][tileCol + c];
        P[row * width + col] = Pvalue;
    }
}

__global__ void kogge_stone(float *X, unsigned int N)
{
    __shared__ float XY[SECTION];
    unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
    XY[threadIdx.x] = i < N ? X[i] : 0.0f;
    for (unsigned int stride = 1; stride < blockDim.x; stride *= 2) {
        __syncthreads();
        float temp;
        if (threadIdx.x >= stride) temp = XY[threadIdx.x] + XY[threadIdx.x - stride];
        __syncthreads();
        if (threadIdx.x >= stride) XY[threadIdx.x] = temp;
    }
    if (i < N) X[i] = XY[threadIdx.x];
}

__global__ void brent_kung(float *X, unsigned int N)
{
    __shared__ float XY[SECTION];
    unsigned int i = 2 * blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) XY[threadIdx.x] = X[i];
    if (i + blockDim.x < N) XY[threadIdx.x + blockDim.x] = X[i + blockDim.x];
    for (unsigned int stride = 1; stride <= blockDim.x; stride *= 2) {
        __syncthreads();
        unsigned int index = (threadIdx.x + 1) * 2 * stride - 1;
        if (index < SECTION) XY[index] += XY[index - stride];
    }
    for (int stride = SECTION / 4; stride > 0; stride /= 2) {
        __syncthreads();
        unsigned int index = (threadIdx.x + 1) * stride * 2 - 1;
        if (index + stride < SECTION) XY[index + stride] += XY[index];
    }
    __syncthreads();
    if (i < N) X[i] = XY[threadIdx.x];
    if (i + blockDim.x < N) X[i + blockDim.x] = XY[threadIdx.x + blockDim.x];
}

int main()
{
    const int width = 10, height = 7;
    float image[height][width], filter[3][3] = {{0, 1, 0}, {1, 2, 1}, {0, 1, 0}}, *N_d, *P_d,
                                P_h[70];
    for (int i = 0; i < 70; i++) image[i / width][i % width] = i % 3;
    size_t pitch;
    cudaMallocPitch(&N_d, &pitch, width * sizeof(float), height);
    cudaMalloc((void **)&P_d, sizeof P_h);
    cudaMemcpy2D(N_d, pitch, image, sizeof image[0], sizeof image[0], height,
                 cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(F, filter, sizeof filter);
    dim3 dimGrid(ceil(width / (float)OUT_TILE), ceil(height / (float)OUT_TILE), 1),
        dimBlock(IN_TILE, IN_TILE, 1);
    convolve<<<dimGrid, dimBlock>>>(N_d, P_d, pitch, width, height);
    kogge_stone<<<ceil(70 / 64.0), SECTION>>>(P_d, 70);
    brent_kung<<<1, SECTION / 2>>>(P_d, 64);
    cudaMemcpy(P_h, P_d, sizeof P_h, cudaMemcpyDeviceToHost);
    printf("%g %g\n", P_h[63], P_h[69]);
    cudaFree(N_d);
    cudaFree(P_d);
    return 0;
}
