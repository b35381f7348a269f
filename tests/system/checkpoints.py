"""Reads and writes checkpoints as docs/reference/checkpoint-format.md describes them."""

import zlib

import netCDF4
import numpy as np

GAMMA = np.uint64(0x9E3779B97F4A7C15)


def checksum_of(values):
    width = next(width for width in (8, 4, 1) if values.shape[3] % width == 0)
    bits = np.frombuffer(values.tobytes(), f"<u{width}").astype(np.uint64)
    bits += np.arange(1, len(bits) + 1, dtype=np.uint64) * GAMMA
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return (bits ^ bits >> np.uint64(31)).sum()


def header_checksum(attributes, origins):
    layout = [name.encode() + origin.astype("<i8").tobytes() for name, origin in origins.items()]
    return zlib.crc32(b"".join([attributes["case"].encode(), attributes["about"].encode(), *layout]))


def load(path):
    """Checks the checksums. Gives the attributes, with each array's `origins`, and the arrays."""
    with netCDF4.Dataset(path) as file:
        file.set_auto_mask(False)
        attributes = {name: file.getncattr(name) for name in file.ncattrs()}
        arrays = {name: values[:] for name, values in file.variables.items()}
        origins = {name: values.origin for name, values in file.variables.items()}
        assert all(checksum_of(values) == file[name].checksum for name, values in arrays.items())
    assert header_checksum(attributes, origins) == attributes.pop("checksum")
    return attributes | {"origins": origins}, arrays


def save(path, attributes, arrays):
    origins = {name: attributes["origins"][name] for name in arrays}
    with netCDF4.Dataset(path, "w", format="NETCDF3_64BIT_DATA") as file:
        file.setncatts({name: value for name, value in attributes.items() if name != "origins"})
        file.checksum = np.uint64(header_checksum(attributes, origins))
        for name, values in arrays.items():
            lengths = [file.createDimension(f"{name}_{i}", length) for i, length in enumerate(values.shape)]
            variable = file.createVariable(name, "u1", lengths)
            variable.setncatts({"origin": origins[name], "checksum": checksum_of(values)})
            variable[:] = values
