test_programs += {
  'systems/carry': {'sources': files('carry.c')},
  'systems/momentum': {'sources': files('momentum.c')},
}
