/* The kernel dialect in CUDA C++, for NVRTC, which has no standard headers. See README.md. */
#define int16_t short
#define int32_t int
#define int64_t long long
#define uint8_t unsigned char
#define uint16_t unsigned short
#define uint32_t unsigned int
#define uint64_t unsigned long long

#if PRECISION == 32
typedef float real;
#define FMA fmaf
#define SQRT sqrtf
#define ABS fabsf
#define REAL_TO_BITS(value) ((uint64_t)__float_as_uint(value))
#define REAL_FROM_BITS(bits) __uint_as_float((uint32_t)(bits))
#define REAL(literal) literal##f
#else
typedef double real;
#define FMA fma
#define SQRT sqrt
#define REAL_TO_BITS(value) ((uint64_t)__double_as_longlong(value))
#define REAL_FROM_BITS(bits) __longlong_as_double((int64_t)(bits))
#define REAL(literal) literal
#endif

struct __align__(16) real4
{
    real x, y, z, w;
};
struct __align__(2 * sizeof(real)) real2
{
    real x, y;
};

struct __align__(16) word4
{
    uint32_t x, y, z, w;
};

#define INLINE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define GLOBAL
#define RESTRICT __restrict__
#define KERNEL extern "C" __global__
#define ARGUMENTS(type) const type args
#define WORK_ITEM ((int64_t)blockIdx.x * blockDim.x + threadIdx.x)

#define BOUNDED_KERNEL(resident) KERNEL __launch_bounds__(ITEM_GROUP_THREADS, resident)
#define GROUP_KERNEL(threads, resident) KERNEL __launch_bounds__(threads, resident)
#define GROUP_INDEX ((int32_t)blockIdx.x)
#define THREAD_INDEX ((int32_t)threadIdx.x)
#define LOCAL
#define LOCAL_ARRAY(type, name, count) extern __shared__ type name[]
#define BARRIER() __syncthreads()
#define PTX asm
