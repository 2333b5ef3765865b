exports.late = 4
