annotations = division = print_function = unicode_literals = absolute_import = True
generators = generator_stop = nested_scopes = with_statement = True
