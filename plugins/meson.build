# Wide kernels are compiled once for the baseline and, on x86-64, once more with these.
has_avx2 = host_machine.cpu_family() == 'x86_64'
avx2_arguments = ['-mavx2']
if has_avx2 and is_windows and cc.get_id() == 'gcc'
  # gcc spills 32-byte vectors with aligned moves to a stack that Windows aligns to 16 (its bug
  # 54412). Binutils 2.38 can make those moves unaligned.
  avx2_arguments += '-Wa,-muse-unaligned-vector-move'
  has_avx2 = cc.has_multi_arguments(avx2_arguments)
endif
plugin_arguments = strict_warnings + (has_avx2 ? ['-DHAS_AVX2_KERNELS'] : [])

subdir('common')

# Each folder adds NAME: {'sources': ..., 'dependencies': ...} to this. The shared objects are all
# declared here, so that they land in one folder of the build tree.
plugins = {}
subdir('worlds/boxes')
subdir('movers/kinematic')
subdir('movers/parkour')
subdir('movers/source')
subdir('solvers/rigid-prop')
subdir('scene')
subdir('solvers/body-world')
subdir('systems/script')
subdir('systems/carry')
subdir('systems/wheel')
subdir('systems/entities')
subdir('systems/walk')
subdir('systems/car')
subdir('systems/chunks')
subdir('systems/ragdoll')
subdir('systems/buoyancy')
subdir('worlds/brush')
subdir('worlds/mesh')
subdir('worlds/terrain')
if not is_windows
  subdir('solvers/adapting')
  subdir('solvers/box3d')
  subdir('solvers/bullet')
  subdir('solvers/jolt')
  subdir('systems/viewer')
  subdir('worlds/gltf')
endif

plugin_link_arguments = []
if not is_windows
  plugin_link_arguments += '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'
  # Clang's sanitizers leave their own symbols for the program to supply.
  if get_option('b_sanitize') == 'none' or cc.get_id() != 'clang'
    plugin_link_arguments += '-Wl,-z,defs'
  endif
endif

# The library shows such a note to whoever asks for a plugin that was not built.
optional_plugins = {
  'box3d': 'Box3D (github.com/erincatto/box3d)',
  'bullet': 'Bullet (Debian\'s libbullet-dev)',
  'gltf': 'Jansson (Debian\'s libjansson-dev)',
  'jolt': 'Jolt (conda-forge\'s jolt-physics)',
  'viewer': 'SDL2 with OpenGL and libpng (Debian\'s libsdl2-dev, libgl-dev, libpng-dev)',
}
foreach name, package : optional_plugins
  if name not in plugins
    note = f'it is built only where @package@ is installed; install that and build Tenon again'
    configure_file(
      command: ['echo', is_windows ? 'it has not been ported to Windows' : note],
      capture: true,
      output: name + '.absent',
      install_dir: plugin_folder,
    )
  endif
endforeach

plugin_build_folder = meson.current_build_dir()
plugin_targets = []
foreach name, plugin : plugins
  plugin_targets += shared_module(
    name,
    plugin['sources'],
    name_prefix: '',
    c_args: plugin_arguments,
    cpp_args: plugin.get('cpp_args', []),
    dependencies: [common] + plugin.get('dependencies', []),
    gnu_symbol_visibility: 'hidden',
    link_args: plugin_link_arguments,
    link_depends: 'exports.map',
    install: true,
    install_dir: plugin_folder,
  )
endforeach
