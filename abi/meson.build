# Beside the library, as in host/platform/shared_object.h.
plugin_folder = is_windows ? get_option('bindir') / 'tenon-plugins' : get_option('libdir') / 'tenon'

abi = declare_dependency(
  include_directories: 'include',
  dependencies: maths,
  variables: {
    'plugindir': get_option('prefix') / plugin_folder,
    'bindir': get_option('prefix') / get_option('bindir'),
  },
)
meson.override_dependency('tenon-abi', abi)

if is_wheel
  subdir_done()
endif

install_subdir('include/tenon', install_dir: get_option('includedir'))

pkg_config = import('pkgconfig')
pkg_config.generate(
  name: 'tenon-abi',
  description: 'The headers that a Tenon plugin is built against',
  libraries: maths,
  variables: {
    'plugindir': '${prefix}' / plugin_folder,
    'bindir': '${prefix}' / get_option('bindir'),
  },
)

subdir('templates')
