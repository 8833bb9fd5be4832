direct_sources = {
  'box3d': 'box3d.c',
  'bullet': 'bullet.cpp',
  'jolt': ['jolt.cpp', 'jolt_cars.cpp', 'jolt_characters.cpp'],
}
direct_engines = []
foreach name, engine : engines
  direct_engines += declare_dependency(
    link_whole: static_library(
      'direct_' + name,
      direct_sources[name],
      cpp_args: plugins[name].get('cpp_args', []),
      dependencies: [common, engine],
    ),
    dependencies: [engine.partial_dependency(link_args: true, links: true), dependency('threads')],
  )
endforeach

direct_programs = {}
foreach name : ['characters', 'karts', 'overhead', 'rays']
  direct_programs += {
    name: executable(name, name + '.c', 'layout.c', dependencies: [support, maths] + direct_engines),
  }
endforeach

foreach name, engine : engines
  benchmark(
    'overhead-' + name,
    direct_programs['overhead'],
    args: name,
    suite: 'adapters',
    env: test_environment,
    depends: plugin_targets,
    timeout: 600,
  )
endforeach

benchmark(
  'karts',
  direct_programs['karts'],
  suite: 'wheel',
  env: test_environment,
  depends: plugin_targets,
  timeout: 3600,
)

benchmark(
  'characters',
  direct_programs['characters'],
  suite: 'movers',
  env: test_environment,
  depends: plugin_targets,
  timeout: 600,
)

benchmark(
  'rays',
  direct_programs['rays'],
  suite: 'scene',
  env: test_environment,
  depends: plugin_targets,
  timeout: 600,
)
