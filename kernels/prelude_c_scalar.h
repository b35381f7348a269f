/* One cell at a time on the CPU. */
typedef real vreal;
#define FMA SCALAR_FMA
#define SQRT SCALAR_SQRT
#define SPLAT(value) (value)
