test_programs += {'systems/buoyancy': {'sources': files('buoyancy.c')}}
