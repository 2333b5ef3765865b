delete Function('return this')().Symbol
