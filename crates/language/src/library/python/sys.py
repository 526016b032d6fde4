from collections import namedtuple as _namedtuple

maxsize = 2**63 - 1
float_info = _namedtuple(
    "float_info", "max max_exp max_10_exp min min_exp min_10_exp dig mant_dig epsilon radix rounds"
)(1.7976931348623157e308, 1024, 308, 2.2250738585072014e-308, -1021, -307, 15, 53, 2.0**-52, 2, 1)
type(float_info).__name__ = "sys.float_info"
