subdir('fixtures')

foreach name : ['drafts', 'ini', 'loader', 'outsiders', 'settings', 'snapshot', 'threads', 'tick', 'values', 'wiring']
  test_programs += {
    'host/' + name: {
      'sources': files(name + '.c'),
      'dependencies': [dependency('threads')],
      'depends': fixture_targets,
    },
  }
endforeach
