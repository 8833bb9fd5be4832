# A header here has its code beside it, or else once for each system in posix/ and windows/.
system_folder = is_windows ? 'windows' : 'posix'
platform_sources = files('arena.c', 'file.c', 'image.c', 'pages.c', 'pool.c', 'text.c')
foreach name : [
  'child.c',
  'clock.c',
  'decimal.c',
  'disk.c',
  'draft.c',
  'encoding.c',
  'memory_stream.c',
  'pages.c',
  'path.c',
  'shared_object.c',
  'terminal.c',
  'thread.c',
] + (is_windows ? ['libc.c', 'pe_image.c', 'win32.c'] : ['elf_image.c'])
  platform_sources += files(system_folder / name)
endforeach

system_libraries = is_windows ? [] : [dependency('dl'), dependency('threads')]
platform_headers = declare_dependency(
  include_directories: ['..', '../lib/include'],
  compile_args: is_windows ? ['-include', meson.current_source_dir() / 'windows/libc.h'] : [],
  dependencies: abi,
)

platform_library = static_library(
  'platform',
  platform_sources,
  c_args: strict_warnings,
  dependencies: platform_headers,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# Included as "platform/NAME.h". Each user gets its own copy of the parts that it calls.
platform = declare_dependency(link_with: platform_library, dependencies: [platform_headers, system_libraries])

# For each of our programs.
program_resources = []
if is_windows
  program_resources = import('windows').compile_resources(
    'windows/program.rc',
    depend_files: 'windows/program.manifest',
    include_directories: include_directories('windows'),
  )
endif
