yard = declare_dependency(
  dependencies: [common, maths],
  link_with: static_library('yard', 'kinds.c', 'rigs.c', 'yard.c', dependencies: [support, common]),
)

foreach name : [
  'burdens',
  'conservation',
  'containers',
  'exactness',
  'holding',
  'interface',
  'joints',
  'machines',
  'motion',
  'resting',
  'seams',
  'sleep',
  'solids',
  'steadiness',
  'tangles',
  'swings',
  'throws',
  'turning',
]
  test_programs += {'rigid-prop/' + name: {'sources': files(name + '.c'), 'dependencies': [yard]}}
endforeach

foreach name, source : {
  'scenes': 'benchmark.c',
  'scaling': 'scaling.c',
  'race': 'race.c',
  'stretch': 'stretch.c',
}
  benchmark(
    name,
    executable('rigid_prop_' + name, source, dependencies: [support, yard]),
    suite: 'rigid-prop',
    env: test_environment,
    depends: plugin_targets,
    timeout: 7200,
  )
endforeach
