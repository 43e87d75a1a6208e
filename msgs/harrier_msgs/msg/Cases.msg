# All the cases that one aircraft has learned.
string origin
Case[<=256] cases
