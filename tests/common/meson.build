test_programs += {'common/number': {'sources': files('number.c'), 'dependencies': [common]}}
test_programs += {'common/obj': {'sources': files('obj.c'), 'dependencies': [common]}}
test_programs += {'common/text': {'sources': files('text.c'), 'dependencies': [common]}}

site = declare_dependency(
  link_with: static_library('site', 'site.c', dependencies: [support, common]),
  dependencies: common,
)
foreach name : ['brute_force', 'level', 'polytope', 'rubble', 'shortcuts', 'tree']
  test_programs += {'common/' + name: {'sources': files(name + '.c'), 'dependencies': [site]}}
endforeach

benchmark(
  'level',
  executable('level_benchmark', 'level_benchmark.c', dependencies: [support, site]),
  suite: 'common',
  timeout: 600,
)

test('layers', files('layers.sh'), args: meson.project_source_root(), suite: 'common')
