terrain_png = dependency('libpng', required: get_option('libpng'))

plugins += {
  'terrain': {
    'sources': files('image.c', 'load.c', 'plugin.c', 'png.c'),
    'dependencies': [
      terrain_png,
      declare_dependency(compile_args: terrain_png.found() ? ['-DHAS_LIBPNG'] : []),
    ],
  },
}
