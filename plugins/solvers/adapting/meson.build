adapting_sources = files(
  'adapter.c',
  'bearings.c',
  'bodies.c',
  'heaps.c',
  'ignoring.c',
  'impacts.c',
  'joint_drives.c',
  'joint_mass.c',
  'joint_proxy.c',
  'joints.c',
  'one_way.c',
  'origin.c',
  'outline.c',
  'rolling.c',
  'step.c',
  'surfaces.c',
  'task_pool.c',
  'touches.c',
  'waking.c',
  'weld.c',
)

# Included as "solvers/adapting/NAME.h". Built only for an adapter that uses it.
adapting = declare_dependency(
  link_with: static_library(
    'adapting',
    adapting_sources,
    c_args: plugin_arguments,
    dependencies: common,
    gnu_symbol_visibility: 'hidden',
    pic: true,
    build_by_default: false,
  ),
  dependencies: common,
)

# The engines report nothing through exceptions, and none may reach the host.
adapter_cpp_arguments = ['-std=c++17', '-fno-exceptions', '-Wconversion', '-Wshadow']

# An engine that is set up once a process must outlive the simulation that did it.
stays_loaded = declare_dependency(link_args: '-Wl,-z,nodelete')

# Each adapter that is built adds its name and its engine here.
engines = {}

# Meson does not say where it found a CMake package, and gives its library no run-time path.
engine_paths = {}
foreach name : ['box3d', 'Jolt']
  foreach prefix : get_option('cmake_prefix_path')
    foreach folder : [prefix / 'lib', prefix / 'lib64']
      if import('fs').exists(folder / 'lib' + name + '.so')
        engine_paths += {name: engine_paths.get(name, []) + ['-Wl,-rpath,' + folder]}
      endif
    endforeach
  endforeach
endforeach
