foreach name : ['actors', 'arena', 'casts', 'events', 'forces', 'joints', 'materials', 'objects', 'props', 'queries', 'shapes', 'soak', 'state', 'threads']
  test_programs += {'scene/' + name: {'sources': files(name + '.c'), 'dependencies': [dependency('threads')]}}
endforeach
