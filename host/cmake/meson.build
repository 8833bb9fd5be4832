cmake_folder = get_option('libdir') / 'cmake' / 'tenon'
up_from_cmake_folder = '.'
foreach _ : cmake_folder.split('/')
  up_from_cmake_folder = up_from_cmake_folder / '..'
endforeach

foreach name : ['tenon-config.cmake', 'tenon-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'UP_TO_PREFIX': up_from_cmake_folder,
      'BINDIR': get_option('bindir'),
      'INCLUDEDIR': get_option('includedir'),
      'LIBDIR': get_option('libdir'),
      'PLUGIN_DIR': plugin_folder,
      'LIBRARY_START': is_windows ? get_option('bindir') / 'lib' : get_option('libdir') / 'lib',
      'LIBRARY_END': (is_windows ? '-@0@.dll' : '.so.@0@').format(meson.project_version().split('.')[0]),
      'PROGRAM_END': is_windows ? '.exe' : '',
      'MAJOR': meson.project_version().split('.')[0],
      'VERSION': meson.project_version(),
    },
    install_dir: cmake_folder,
  )
endforeach
