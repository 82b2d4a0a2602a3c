/* What the Windows SDK defines for a program that asks for neither NOMINMAX nor WIN32_LEAN_AND_MEAN. */
#undef min
#undef max
#undef small
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define small char
