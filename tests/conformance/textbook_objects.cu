// Objects on the device: new, virtual functions, a class in managed memory, function pointers.
#include <float.h>
#include <iostream>

class vec3
{
  public:
    __host__ __device__ vec3()
    {
    }
    __host__ __device__ vec3(float a, float b, float c)
    {
        e[0] = a, e[1] = b, e[2] = c;
    }
    __host__ __device__ inline float operator[](int i) const
    {
        return e[i];
    }
    __host__ __device__ inline vec3 &operator+=(const vec3 &v);
    float e[3];
};
__host__ __device__ inline vec3 &vec3::operator+=(const vec3 &v)
{
    for (int i = 0; i < 3; i++) e[i] += v.e[i];
    return *this;
}
inline std::ostream &operator<<(std::ostream &os, const vec3 &t)
{
    return os << t[0] << " " << t[1] << " " << t[2];
}

class shape
{
  public:
    __device__ virtual vec3 colour(float t) const = 0;
    __device__ virtual ~shape()
    {
    }
};
class ball : public shape
{
  public:
    __device__ ball(vec3 c) : tint(c)
    {
    }
    __device__ virtual vec3 colour(float t) const
    {
        return t < FLT_MAX ? tint : vec3(0, 0, 0);
    }
    vec3 tint;
};

__global__ void create_world(shape **list)
{
    if (threadIdx.x == 0 && blockIdx.x == 0) {
        list[0] = new ball(vec3(1, 2, 3));
        list[1] = new ball(vec3(10, 20, 30));
    }
}
__global__ void render(vec3 *fb, shape **list)
{
    vec3 sum(0, 0, threadIdx.x);
    for (int i = 0; i < 2; i++) sum += list[i]->colour(1);
    fb[threadIdx.x] = sum;
}
__global__ void free_world(shape **list)
{
    delete list[threadIdx.x];
}

struct Managed {
    void *operator new(size_t len)
    {
        void *ptr;
        cudaMallocManaged(&ptr, len);
        return ptr;
    }
    void operator delete(void *ptr)
    {
        cudaFree(ptr);
    }
};
struct Element : public Managed {
    int value;
    char name[8];
};

typedef int (*op_t)(int);
__device__ int twice(int x)
{
    return 2 * x;
}
__device__ op_t p_twice = twice;
__device__ const char *greeting = "hi";
static const int table[] = {1, 2};

__global__ void change(Element &element, op_t op)
{
    element.value = op(element.value);
    element.name[0] = greeting[0];
    printf("%s %s\n", element.name, greeting);
}

int main()
{
    shape **list;
    vec3 *fb;
    cudaMalloc((void **)&list, 2 * sizeof(shape *));
    cudaMallocManaged((void **)&fb, 8 * sizeof(vec3));
    create_world<<<1, 1>>>(list);
    render<<<1, 8>>>(fb, list);
    free_world<<<1, 2>>>(list);
    cudaDeviceSynchronize();
    std::cout << fb[7] << "\n";

    Element *element = new Element;
    element->value = 21 * table[0];
    strcpy(element->name, "jello");
    op_t op;
    cudaMemcpyFromSymbol(&op, p_twice, sizeof op);
    change<<<1, 1>>>(*element, op);
    cudaDeviceSynchronize();
    std::cout << element->value << "\n";
    delete element;
    cudaDeviceReset();
}
