libzip = dependency('libzip', required: get_option('libzip'))
liblzma = dependency('liblzma', required: get_option('liblzma'))
brush_features = (libzip.found() ? ['-DHAS_LIBZIP'] : []) + (liblzma.found() ? ['-DHAS_LZMA'] : [])

# A library, so that tests can link the readers without loading the plugin.
brush_readers = declare_dependency(
  compile_args: brush_features,
  dependencies: [common, libzip, liblzma],
  link_with: static_library(
    'brush_readers',
    files(
      'displacement.c',
      'draft.c',
      'entity.c',
      'frame.c',
      'games.c',
      'import.c',
      'instance.c',
      'instance_file.c',
      'ladder.c',
      'layers.c',
      'load.c',
      'lump.c',
      'map.c',
      'pack.c',
      'patch.c',
      'planes.c',
      'quake3_bsp.c',
      'recognise.c',
      'solid.c',
      'source_bsp.c',
      'source_lumps.c',
      'source_props.c',
      'unpack.c',
      'vmf.c',
      'vmf_syntax.c',
    ),
    c_args: plugin_arguments + brush_features,
    dependencies: [common, libzip, liblzma],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
)

plugins += {'brush': {'sources': files('plugin.c'), 'dependencies': [brush_readers]}}
