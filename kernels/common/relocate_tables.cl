/* Joins each module that has constant tables, in its native binaries for the GPUs of driver 22.43.
 *
 * The compiler normally passes the tables' address in a hidden argument, const_base. That driver
 * does not know the argument, and refuses the binary. In a module that prints, the compiler uses
 * relocations instead, which every driver applies. Its switch for this is in debug builds only.
 *
 * A kernel that called printf itself would be marked has_printf_calls, and drivers 24.45 to 25.31
 * refuse a binary with that key. Nothing launches this kernel. */
__attribute__((noinline)) static void print(void)
{
    printf("\n");
}

__kernel void relocate_tables(void)
{
    print();
}
