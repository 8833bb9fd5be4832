test_programs += {
  'chunks/chunks': {
    'sources': files('chunks.c'),
    'dependencies': [tenon_record, dependency('threads')],
  },
}

chunk_peers = []
if 'jolt' in engines
  chunk_peers = declare_dependency(
    link_whole: static_library(
      'jolt_loading',
      'jolt_loading.cpp',
      include_directories: '../..',
      cpp_args: plugins['jolt'].get('cpp_args', []),
      dependencies: [common, engines['jolt']],
    ),
    dependencies: [
      engines['jolt'].partial_dependency(link_args: true, links: true),
      dependency('threads'),
    ],
  )
endif

benchmark(
  'load',
  executable('chunks_load_benchmark', 'load_benchmark.c', dependencies: [support, chunk_peers]),
  env: test_environment,
  depends: plugin_targets,
  suite: 'chunks',
  timeout: 600,
)
