// A kernel with a base adds to it. The base is absent in a forward pass, and is y itself for a gradient.

KERNEL add(Matrix y, Matrix a, Matrix b) {
    ELEMENT(i, j, y);
    y(i, j) = a.valueOr(0, i, j) + b.valueOr(0, i, j);
}

KERNEL multiply(Matrix y, Matrix base, Matrix a, Matrix b) {
    ELEMENT(i, j, y);
    y(i, j) = base.valueOr(0, i, j) + a(i, j) * b(i, j);
}

KERNEL relu(Matrix y, Matrix base, Matrix passing, Matrix x, float leak) {
    ELEMENT(i, j, y);
    y(i, j) = base.valueOr(0, i, j) + passing(i, j) * (x(i, j) > 0 ? 1 : leak);
}

KERNEL applyMask(Matrix y, Matrix base, Matrix x, Matrix mask, Indices index) {
    ELEMENT(i, j, y);
    y(i, j) = base.valueOr(0, i, j) + x(i, j) * mask(index[i], j);
}

// The hash is tensor.Kept.
KERNEL noise(Matrix mask, float rate, unsigned seed) {
    ELEMENT(i, j, mask);
    unsigned x = element * 0x9e3779b1u + seed;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    mask(i, j) = (float)(x >> 8) >= rate * (1 << 24) ? 1 / (1 - rate) : 0;
}

KERNEL repeatRow(Matrix y, Matrix row) {
    ELEMENT(i, j, y);
    y(i, j) = row(0, j);
}

KERNEL transpose(Matrix y, Matrix x) {
    ELEMENT(i, j, y);
    y(i, j) = x(j, i);
}

KERNEL gather(Matrix y, Matrix table, Indices index) {
    ELEMENT(i, j, y);
    y(i, j) = index[i] < 0 ? 0 : table(index[i], j);
}

// Row i of y gains the rows of x that members[starts[i]] to members[starts[i+1]-1] name.
KERNEL addGroups(Matrix y, Matrix x, Indices starts, Indices members) {
    ELEMENT(i, j, y);
    const int first = starts[i], end = starts[i + 1];
    if (first == end) return;
    float sum = 0;
#pragma unroll 8
    for (int m = first; m < end; m++) sum += x(members[m], j);
    y(i, j) += sum;
}

// Row i of y sums every y.rows'th row of x from row i on, or their squares.
KERNEL foldRows(Matrix y, Matrix base, Matrix x, int squared) {
    ELEMENT(i, j, y);
    float sum = 0;
#pragma unroll 8
    for (int row = i; row < x.rows; row += y.rows) {
        const float value = x(row, j);
        sum += squared ? value * value : value;
    }
    y(i, j) = base.valueOr(0, i, j) + sum;
}

// squares [1,1] is the gradient's squared length, and is absent where there is no clipping.
KERNEL adam(Matrix weights, Matrix gradient, Matrix mean, Matrix variance, Matrix squares,
            float rate, float beta1, float beta2, float epsilon, float keep, float clip) {
    ELEMENT(i, j, weights);
    const float length = sqrtf(squares.valueOr(0, 0, 0));
    const float g = gradient(i, j) * (length > clip ? clip / length : 1);
    const float m = beta1 * mean(i, j) + (1 - beta1) * g;
    const float v = beta2 * variance(i, j) + (1 - beta2) * g * g;
    weights(i, j) = keep * weights(i, j) - rate * m / (sqrtf(v) + epsilon);
    mean(i, j) = m;
    variance(i, j) = v;
    gradient(i, j) = 0;
}

KERNEL blend(Matrix average, Matrix weights, float share) {
    ELEMENT(i, j, average);
    average(i, j) += share * (weights(i, j) - average(i, j));
}
