wheel_solvers = 'bullet' in plugins ? ['-DHAS_BULLET'] : []
wheel_testing = declare_dependency(
  dependencies: [mesh_writers, wheel_suspension],
  link_with: static_library('wheel_testing', 'drive.c', c_args: wheel_solvers, dependencies: support),
)

foreach name : ['arcade', 'circuit', 'fleet', 'handling', 'obstacles', 'soak', 'suspension', 'terrain']
  test_programs += {
    'wheel/' + name: {'sources': files(name + '.c'), 'dependencies': [wheel_testing, game]},
  }
endforeach
