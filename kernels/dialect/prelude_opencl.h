/* The kernel dialect in OpenCL C 1.2. See README.md. */
#pragma OPENCL FP_CONTRACT OFF

#define int16_t short
#define int32_t int
#define int64_t long
#define uint8_t uchar
#define uint16_t ushort
#define uint32_t uint
#define uint64_t ulong

#if PRECISION == 32
typedef float real;
typedef float2 real2;
typedef float4 real4;
#define REAL_TO_BITS(value) ((ulong)as_uint(value))
#define REAL_FROM_BITS(bits) as_float((uint)(bits))
#define REAL(literal) literal##f
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 real2;
typedef double4 real4;
#define REAL_TO_BITS(value) as_ulong(value)
#define REAL_FROM_BITS(bits) as_double(bits)
#define REAL(literal) literal
#endif
typedef uint4 word4;
#define ABS fabs
#define FMA fma
#define SQRT sqrt

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define GLOBAL __global
#define RESTRICT restrict
#define KERNEL __kernel
#define ARGUMENTS(type) const type args
#define WORK_ITEM ((long)get_global_id(0))

#define BOUNDED_KERNEL(resident) KERNEL
#define GROUP_KERNEL(threads, resident) __kernel __attribute__((reqd_work_group_size(threads, 1, 1)))
#define GROUP_INDEX ((int)get_group_id(0))
#define THREAD_INDEX ((int)get_local_id(0))
#define LOCAL __local
#define LOCAL_ARRAY(type, name, count) __local type name[count]
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define PTX __asm__
