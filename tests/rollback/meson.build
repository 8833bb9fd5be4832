game = declare_dependency(
  dependencies: tenon_record,
  link_with: static_library('game', 'game.c', dependencies: [support, tenon_record]),
)
predict_path = declare_dependency(compile_args: '-DPREDICT="@0@"'.format(predict_example.full_path()))

foreach name : ['clients', 'configs', 'damage', 'edits', 'formats', 'joints', 'mispredictions', 'netcode', 'patches', 'playground', 'prediction', 'recording']
  test_programs += {
    'rollback/' + name: {
      'sources': files(name + '.c'),
      'dependencies': [game, predict_path, common],
      'depends': [tenon_command, predict_example] + fixture_targets,
    },
  }
endforeach

executable('rollback_make_fixtures', 'make_fixtures.c', dependencies: [support, game])

benchmark(
  'checkpoints',
  executable('rollback_benchmark', 'benchmark.c', dependencies: support),
  suite: 'rollback',
  env: test_environment,
  depends: plugin_targets,
  timeout: 600,
)
