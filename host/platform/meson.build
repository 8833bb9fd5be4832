platform_sources = files(
  'arena.c',
  'elf_image.c',
  'file.c',
  'pages.c',
  'pool.c',
  'shared_object.c',
  'text.c',
)
