# The best rules known for one context.
# The camera and limits that they were learned for.
string key
float64[<=32] context
# A rule file.
string rules
# Their mean payoff in the model.
float64 score
builtin_interfaces/Time learned
