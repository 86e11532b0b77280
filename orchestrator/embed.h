// Builds a file into the program. Use it only in a file named *assets.c, which make rebuilds when a
// file in viewer/ or scenarios/ changes.
#pragma once

// Defines `name` as the text of the file at `path`, from the project's root, with a NUL after it.
#define EMBED(name, path)                                                                             \
    __asm__(".pushsection .rodata\n.global " #name "\n.hidden " #name "\n" #name ":\n.incbin \"" path \
            "\"\n.byte 0\n.popsection");                                                              \
    extern __attribute__((visibility("hidden"))) const char name[]
