if not objcopy.found()
  subdir_done()
endif

static_game = executable('static_hash', 'hash.c', dependencies: tenon_static)
test(
  'same-hashes',
  files('same_hashes.sh'),
  args: [tenon_command, '120', static_game],
  suite: 'static',
  depends: plugin_targets,
  timeout: 600,
)
test('sealed', files('sealed.sh'), args: ['nm', library_archive, plugin_archive], suite: 'static')

# The same cases, with the static library and with the shared one.
test(
  'alone',
  executable('static_alone', 'linked.c', c_args: '-DIS_STATIC', dependencies: [tenon_static, cmocka]),
  suite: 'static',
  env: test_environment,
  depends: plugin_targets,
)
test_programs += {'static/beside-files': {'sources': files('linked.c'), 'dependencies': [tenon_plugins]}}
