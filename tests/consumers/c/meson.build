# The same program in Meson, from the installed CMake package.
project('consumer', 'c')
executable('with_pmucat', 'main.c', dependencies: dependency('pmucat', method: 'cmake', modules: ['pmucat::pmucat']))
