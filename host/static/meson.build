# The archives are made of the very objects that the shared libraries are made of.
objcopy = find_program(
  'objcopy',
  required: get_option('static').require(
    not get_option('b_lto'),
    error_message: 'objcopy cannot hide the symbols of objects that are built for link-time optimisation',
  ),
)
if not objcopy.found()
  subdir_done()
endif

seal = [find_program('seal.sh'), objcopy, '@OUTPUT@']
linker = [cc.cmd_array(), is_windows ? [] : '-Wl,--force-group-allocation', '@INPUT@']
in_own_build = not meson.is_subproject()

plugin_names = []
foreach name : plugins.keys() + optional_plugins.keys()
  plugin_names += f'"@name@"'
endforeach
no_loader = static_library(
  'no_loader',
  '../platform/no_loader.c',
  c_args: [strict_warnings, '-DPLUGIN_NAMES=' + ','.join(plugin_names)],
  dependencies: platform_headers,
  build_by_default: false,
)

sealed_libraries = []
foreach library : [libtenon, libtenon_record]
  sealed_libraries += custom_target(
    input: [library.extract_all_objects(recursive: false), no_loader, platform_library],
    output: library.name() + '.o',
    command: [seal, 'tn_*', 'tn_plugin_entry', linker],
  )
endforeach

# An adapter brings its engine's shared library, and the viewer is for the command.
sealed_plugins = []
linked_entries = []
foreach target : plugin_targets
  name = target.name()
  if name not in get_variable('engines', {}) and name != 'viewer'
    entry = 'tn_plugin_entry_' + name.underscorify()
    linked_entries += entry
    own_libraries = []
    foreach needed : [] + plugins[name].get('dependencies', [])
      own_libraries += needed.type_name() == 'internal' ? needed.as_link_whole() : []
    endforeach
    whole = static_library(
      'whole-' + name,
      objects: target.extract_all_objects(recursive: false),
      dependencies: own_libraries,
      build_by_default: false,
    )
    sealed_plugins += custom_target(
      input: [whole, common_library],
      output: 'plugin-' + name + '.o',
      command: [seal, entry, entry, linker, '-Wl,--undefined=tn_plugin_entry'],
    )
  endif
endforeach

subdir('tenon')

plugin_packages = [maths]
foreach package : ['libzip', 'liblzma', 'terrain_png', 'jansson', 'meshoptimizer']
  plugin_packages += get_variable(package, [])
endforeach

plugin_archive = static_library('tenon-plugins', sealed_plugins, build_by_default: in_own_build, install: in_own_build)
tenon_plugins = declare_dependency(
  include_directories: '.',
  link_with: plugin_archive,
  dependencies: [abi, plugin_packages],
)
meson.override_dependency('tenon-plugins', tenon_plugins)

library_packages = [inih, is_windows ? [] : dependency('threads')]
library_archive = static_library('tenon-static', sealed_libraries, build_by_default: in_own_build, install: in_own_build)
tenon_static = declare_dependency(
  include_directories: ['../lib/include', '../record/include'],
  link_with: library_archive,
  dependencies: [tenon_plugins, library_packages],
)
meson.override_dependency('tenon-static', tenon_static)

if in_own_build
  pkg_config.generate(
    name: 'tenon-plugins',
    description: 'Tenon\'s plugins, to link into a game',
    libraries: ['-L${libdir}', '-ltenon-plugins', plugin_packages],
    requires: 'tenon-abi',
  )
  pkg_config.generate(
    name: 'tenon-static',
    description: 'Tenon for a game that loads no shared object',
    libraries: ['-L${libdir}', '-ltenon-static', library_packages],
    requires: 'tenon-plugins',
  )
endif
