/* Stands in for an emulated lumad-loader, which the kernel cannot start without binfmt_misc. */
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    const char *emulator = getenv("LAUNCHER_EMULATOR"), *program = getenv("LAUNCHER_PROGRAM");
    if (argc == 2 && emulator && program)
        execlp(emulator, emulator, program, argv[1], NULL);
    return 127;
}
