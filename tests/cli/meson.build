foreach name : ['bench', 'commands', 'levels', 'new', 'plot', 'run', 'saved_files']
  test_programs += {
    'cli/' + name: {'sources': files(name + '.c'), 'depends': [tenon_command] + fixture_targets},
  }
endforeach
