// One time step of an LSTM layer, for all directions and all sequences that are long enough. The operands of the
// recurrent product have a row for each sequence, one direction's rows below the other's.

__device__ inline float sigmoid(float x) { return 1 / (1 + expf(-x)); }

// Place is where unit j of a layer finds its values for one sequence at one step.
struct Place {
    int row;        // in the layer's input and output
    int productRow; // in the recurrent product
    int unit;       // within its direction
    int firstGate;  // the column of its input gate; the other gates follow at intervals of units

    __device__ Place(int sequence, int j, int step, int units, Indices starts) {
        const int direction = j / units;
        row = direction ? starts[sequence + 1] - 1 - step : starts[sequence] + step;
        productRow = direction * (starts.count - 1) + sequence;
        unit = j % units;
        firstGate = direction * 4 * units + unit;
    }
};

// gates comes in as x·Input, and leaves activated. recurrent is state·Recurrent, and is absent at the first step.
// state is the masked output. The cell and state that the step began with are kept for the gradient.
KERNEL lstmStep(Matrix cell, Matrix state, Matrix output, Matrix gates, Matrix cellBefore, Matrix stateBefore,
                Matrix recurrent, Matrix bias, Matrix mask, Indices starts, int step) {
    ELEMENT(s, j, cell);
    const int units = state.cols;
    const Place at(s, j, step, units, starts);
    float gate[4];
#pragma unroll
    for (int g = 0; g < 4; g++) {
        const int column = at.firstGate + g * units;
        const float sum = gates(at.row, column) + bias(0, column) + recurrent.valueOr(0, at.productRow, at.unit + g * units);
        gate[g] = g == 2 ? tanhf(sum) : sigmoid(sum);
        gates(at.row, column) = gate[g];
    }
    const float before = step ? cell(s, j) : 0;
    const float after = gate[1] * before + gate[0] * gate[2];
    const float out = gate[3] * tanhf(after);
    cellBefore(at.row, j) = before;
    stateBefore(at.row, j) = step ? state(at.productRow, at.unit) : 0;
    cell(s, j) = after;
    output(at.row, j) = out;
    state(at.productRow, at.unit) = out * mask.valueOr(1, s, j);
}

// The gradient of the gates replaces their activations, and also goes to dRecurrent for the next product.
// dState is the later step's dRecurrent·Recurrentᵀ, for the first `continuing` sequences, which had a later step.
KERNEL lstmStepGradient(Matrix dCell, Matrix dRecurrent, Matrix gates, Matrix dState, Matrix dOutput, Matrix cellBefore,
                        Matrix mask, Indices starts, int step, int continuing) {
    ELEMENT(s, j, dCell);
    const int units = dState.cols;
    const Place at(s, j, step, units, starts);
    const float input = gates(at.row, at.firstGate), forget = gates(at.row, at.firstGate + units);
    const float candidate = gates(at.row, at.firstGate + 2 * units), out = gates(at.row, at.firstGate + 3 * units);
    const float before = cellBefore(at.row, j), squashed = tanhf(forget * before + input * candidate);
    float dOut = dOutput.valueOr(0, at.row, j);
    if (s < continuing) dOut += dState(at.productRow, at.unit) * mask.valueOr(1, s, j);
    const float dAfter = dCell(s, j) + dOut * out * (1 - squashed * squashed);
    const float dGate[4] = {
        dAfter * candidate * input * (1 - input),
        dAfter * before * forget * (1 - forget),
        dAfter * input * (1 - candidate * candidate),
        dOut * squashed * out * (1 - out),
    };
    dCell(s, j) = dAfter * forget;
#pragma unroll
    for (int g = 0; g < 4; g++) {
        gates(at.row, at.firstGate + g * units) = dGate[g];
        dRecurrent(at.productRow, at.unit + g * units) = dGate[g];
    }
}
