test_programs += {
  'abi/maths': {'sources': files('maths.c')},
  'abi/old_sizes': {'sources': files('old_sizes.c'), 'dependencies': [build_facts]},
  'abi/released': {'sources': files('released.c'), 'dependencies': [build_facts], 'depends': [tenon_command]},
}

# To compile it is the test.
static_library('layout', 'layout.c', 'old_walker.c', dependencies: tenon_record)

source_root = meson.project_source_root()
test('c-headers', files('headers.sh'), args: ['c', source_root, cc.cmd_array()], suite: 'abi', timeout: 600)
cxx = find_program('c++', required: false)
if cxx.found()
  test('c++-headers', files('headers.sh'), args: ['c++', source_root, cxx.full_path()], suite: 'abi', timeout: 600)
endif
test('layout', files('layout.sh'), args: [source_root, cc.cmd_array()], suite: 'abi')
test('layout-breaker', files('layout_breaker.sh'), args: [source_root, cc.cmd_array()], suite: 'abi')
test('kernel', files('kernel.sh'), args: [source_root, libtenon], suite: 'abi')

# An adapter cannot hold its engine to these rules.
own_plugins = []
foreach target : plugin_targets
  own_plugins += target.name() in engines ? [] : target
endforeach
test('plugins', files('plugins.sh'), args: own_plugins, suite: 'abi')

rule_breaker = shared_module(
  'rule_breaker',
  'rule_breaker.c',
  dependencies: tenon,
  override_options: ['b_sanitize=none'],
)
test('rule-breaker', files('rule_breaker.sh'), args: rule_breaker, suite: 'abi')
