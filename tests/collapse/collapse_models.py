"""Small networks, with one op for each step, as JAX's importer writes them."""

from collapse_graphs import Tensor


class Network:
    def __init__(self):
        self.lines, self.parameters = ["%zero = arith.constant 0.0 : f32"], []

    def text(self, result):
        parameters = ", ".join(f"{each.name}: {type_of(each.shape)}" for each in self.parameters)
        head = f"func.func @main({parameters}) -> {type_of(result.shape)} {{"
        return "\n  ".join([head, *self.lines, f"return {listed([result])}"]) + "\n}\n"

    def parameter(self, *shape):
        self.parameters.append(Tensor(f"%p{len(self.parameters)}", shape))
        return self.parameters[-1]

    def emit(self, text, shape):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return Tensor(f"%v{len(self.lines) - 1}", tuple(shape))

    def empty(self, shape):
        return self.emit(f"tensor.empty() : {type_of(shape)}", shape)

    def named(self, op, inputs, shape):
        zeros = self.emit(
            f"linalg.fill ins(%zero : f32) outs({listed([self.empty(shape)])}) -> {type_of(shape)}", shape
        )
        return self.emit(f"linalg.{op} ins({listed(inputs)}) outs({listed([zeros])}) -> {type_of(shape)}", shape)

    def generic(self, inputs, output, subscripts, body):
        loops = range(max(map(len, subscripts)))
        names = ", ".join(f"d{loop}" for loop in loops)
        maps = ", ".join(f"affine_map<({names}) -> ({', '.join(f'd{n}' for n in each)})>" for each in subscripts)
        kinds = ", ".join('"parallel"' if loop in subscripts[-1] else '"reduction"' for loop in loops)
        arguments = ", ".join(f"%{name}: f32" for name in "abc"[: len(subscripts)])
        steps = f"%r = {body} : f32\n    linalg.yield %r" if body else "linalg.yield %a"
        return self.emit(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} ins({listed(inputs)})"
            f" outs({listed([output])}) {{\n  ^bb0({arguments}):\n    {steps} : f32\n  }} -> {type_of(output.shape)}",
            output.shape,
        )

    def each(self, body, *inputs):
        shape = inputs[0].shape
        return self.generic(inputs, self.empty(shape), [range(len(shape))] * (len(inputs) + 1), body)

    def spread(self, value, axes, shape):
        return self.generic([value], self.empty(shape), [axes, range(len(shape))], "")

    def reduce(self, value, kept, op="addf"):
        shape = [value.shape[axis] for axis in kept]
        zeros = self.emit(
            f"linalg.fill ins(%zero : f32) outs({listed([self.empty(shape)])}) -> {type_of(shape)}", shape
        )
        return self.generic([value], zeros, [range(len(value.shape)), kept], f"arith.{op} %a, %b")

    def normalise(self, x, kept):
        centred = self.each("arith.subf %a, %b", x, self.spread(self.reduce(x, kept), kept, x.shape))
        scale = self.each("math.rsqrt %a", self.reduce(self.each("arith.mulf %a, %a", centred), kept))
        x = self.each("arith.mulf %a, %b", centred, self.spread(scale, kept, x.shape))
        last = len(x.shape) - 1
        return self.each("arith.addf %a, %b", x, self.spread(self.parameter(x.shape[last]), [last], x.shape))

    def relu(self, x):
        return self.each("arith.maximumf %a, %zero", x)

    def pad(self, x):
        n, h, w, c = x.shape
        region = "{\n  ^bb0(%n: index, %h: index, %w: index, %c: index):\n    tensor.yield %zero : f32\n  }"
        shape = (n, h + 2, w + 2, c)
        text = f"tensor.pad {x.name} low[0, 1, 1, 0] high[0, 1, 1, 0] {region} : {type_of(x.shape)} to {type_of(shape)}"
        return self.emit(text, shape)

    def window(self, op, x, window, stride, channels):
        n, h, w, _ = x.shape
        strides = f"{{dilations = dense<1> : vector<2xi64>, strides = dense<{stride}> : vector<2xi64>}}"
        source = self.pad(x) if window.shape[0] == 3 else x
        return self.named(f"{op} {strides}", [source, window], (n, h // stride, w // stride, channels))

    def convolve(self, x, size, stride, channels):
        """A convolution and a batch norm."""
        weights = self.parameter(size, size, x.shape[3], channels)
        return self.normalise(self.window("conv_2d_nhwc_hwcf", x, weights, stride, channels), [3])


def type_of(shape):
    return "tensor<" + "".join(f"{size}x" for size in shape) + "f32>"


def listed(values):
    return f"{', '.join(each.name for each in values)} : {', '.join(type_of(each.shape) for each in values)}"


def resnet():
    net = Network()
    x = net.relu(net.convolve(net.parameter(2, 16, 16, 3), 3, 1, 4))
    x = net.window("pooling_nhwc_max", x, net.empty((2, 2)), 2, 4)
    block = net.convolve(net.relu(net.convolve(x, 3, 2, 8)), 3, 1, 8)
    x = net.relu(net.each("arith.addf %a, %b", block, net.convolve(x, 1, 2, 8)))
    return net.text(net.named("matmul", [net.reduce(x, [0, 3]), net.parameter(8, 10)], (2, 10)))


def attention():
    """A layer norm, and a softmax in the steps that IREE recognises."""
    net = Network()
    x = net.normalise(net.parameter(2, 4, 8, 16), [0, 1, 2])
    top = net.spread(net.reduce(x, [0, 1, 2], "maximumf"), [0, 1, 2], x.shape)
    powers = net.each("math.exp %a", net.each("arith.subf %a, %b", x, top))
    return net.text(
        net.each("arith.divf %a, %b", powers, net.spread(net.reduce(powers, [0, 1, 2]), [0, 1, 2], x.shape))
    )
