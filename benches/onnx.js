// Matmul and attention as ONNX models, for onnxruntime-web.

// The package includes the schema but does not export it, so it is imported by its path.
import schema from "./node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js";

const { ModelProto, TensorProto, AttributeProto } = schema.onnx;
const FLOAT = TensorProto.DataType.FLOAT;

function model(inputs, outputShape, node, initializer = []) {
  const tensor = ([name, shape]) => ({ name, type: { tensorType: { elemType: FLOAT, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } } });
  const graph = { name: "benchmark", input: Object.entries(inputs).map(tensor), output: [tensor(["out", outputShape])], node, initializer };
  return ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph }).finish();
}

const step = (opType, input, output, attribute = []) => ({ opType, input, output: [output], attribute });

export const onnxModels = {
  matmul: ({ m, k, n }) => model({ a: [m, k], b: [k, n] }, [m, n], [step("MatMul", ["a", "b"], "out")]),
  attention({ heads, n, d }) {
    const shape = [heads, n, d];
    const steps = [
      step("Mul", ["q", "scale"], "scaled"),
      step("Transpose", ["k"], "kt", [{ name: "perm", type: AttributeProto.AttributeType.INTS, ints: [0, 2, 1] }]),
      step("MatMul", ["scaled", "kt"], "scores"),
      step("Softmax", ["scores"], "weights"),
      step("MatMul", ["weights", "v"], "out"),
    ];
    return model({ q: shape, k: shape, v: shape }, shape, steps, [{ name: "scale", dataType: FLOAT, floatData: [d ** -0.5] }]);
  },
};
