// Sequence s is rows starts[s] to starts[s+1]-1, and row i belongs to sequence owner[i].

KERNEL poolWeights(Matrix weights, Matrix scores, Indices starts, Indices owner) {
    ELEMENT(i, j, weights);
    const int first = starts[owner[i]], end = starts[owner[i] + 1];
    float largest = scores(first, 0), total = 0;
    for (int row = first + 1; row < end; row++) largest = fmaxf(largest, scores(row, 0));
    for (int row = first; row < end; row++) total += expf(scores(row, 0) - largest);
    weights(i, 0) = expf(scores(i, 0) - largest) / total;
}

KERNEL pool(Matrix y, Matrix x, Matrix weights, Indices starts) {
    ELEMENT(s, j, y);
    float sum = 0;
    for (int row = starts[s], end = starts[s + 1]; row < end; row++) sum += weights(row, 0) * x(row, j);
    y(s, j) = sum;
}

KERNEL poolInputGradient(Matrix dx, Matrix dy, Matrix weights, Indices owner) {
    ELEMENT(i, j, dx);
    dx(i, j) += weights(i, 0) * dy(owner[i], j);
}

KERNEL poolScoreGradient(Matrix dScores, Matrix dy, Matrix y, Matrix x, Matrix weights, Indices owner) {
    ELEMENT(i, j, dScores);
    const int s = owner[i];
    float sum = 0;
    for (int q = 0; q < x.cols; q++) sum += dy(s, q) * (x(i, q) - y(s, q));
    dScores(i, 0) += weights(i, 0) * sum;
}

// This is tensor.DistanceBucket.
__device__ inline int distanceBucket(int dependent, int head, int buckets) {
    const int farthest = (buckets - 2) / 2, distance = head - dependent;
    if (head == 0) return buckets - 1;
    return farthest + (distance < -farthest ? -farthest : distance > farthest ? farthest : distance);
}

// The heads come transposed, so that neighbouring threads read neighbouring values.
KERNEL arcs(Matrix y, Matrix dep, Matrix headColumns, Matrix distance, Indices starts, Indices owner, float impossible) {
    ELEMENT(i, j, y);
    const int first = starts[owner[i]];
    if (first + j >= starts[owner[i] + 1]) {
        y(i, j) = impossible;
        return;
    }
    float sum = distance.valueOr(0, i, distanceBucket(i - first, j, distance.cols));
    for (int q = 0; q < dep.cols; q++) sum += dep(i, q) * headColumns(q, first + j);
    y(i, j) = sum;
}

// The gradient of the dependents, given the heads as partners; or, forHeads, the other way round.
KERNEL arcsGradient(Matrix gradient, Matrix dy, Matrix partners, Indices starts, Indices owner, int forHeads) {
    ELEMENT(i, q, gradient);
    const int first = starts[owner[i]], end = starts[owner[i] + 1];
    float sum = 0;
    for (int row = first; row < end; row++) sum += (forHeads ? dy(row, i - first) : dy(i, row - first)) * partners(row, q);
    gradient(i, q) += sum;
}

KERNEL distanceGradient(Matrix dDistance, Matrix dy, Indices starts, Indices owner) {
    ELEMENT(i, bucket, dDistance);
    const int first = starts[owner[i]], length = starts[owner[i] + 1] - first;
    float sum = 0;
    for (int j = 0; j < length; j++) {
        if (distanceBucket(i - first, j, dDistance.cols) == bucket) sum += dy(i, j);
    }
    dDistance(i, bucket) += sum;
}

// aw is a·w, [n, labels·k].
KERNEL bilinear(Matrix y, Matrix aw, Matrix b) {
    ELEMENT(i, label, y);
    float sum = 0;
    for (int q = 0; q < b.cols; q++) sum += aw(i, label * b.cols + q) * b(i, q);
    y(i, label) = sum;
}

KERNEL bilinearRightGradient(Matrix db, Matrix dy, Matrix aw) {
    ELEMENT(i, q, db);
    float sum = 0;
    for (int label = 0; label < dy.cols; label++) sum += dy(i, label) * aw(i, label * db.cols + q);
    db(i, q) += sum;
}

KERNEL bilinearProductGradient(Matrix dAW, Matrix dy, Matrix b) {
    ELEMENT(i, j, dAW);
    dAW(i, j) = dy(i, j / b.cols) * b(i, j % b.cols);
}

// norms [n,2] keeps each row's largest score and its sum of exponentials.
KERNEL softmaxLoss(Matrix losses, Matrix norms, Matrix scores, Indices targets, float weight) {
    ELEMENT(i, j, losses);
    if (targets[i] < 0) {
        losses(i, 0) = 0;
        return;
    }
    float largest = scores(i, 0), total = 0;
    for (int q = 1; q < scores.cols; q++) largest = fmaxf(largest, scores(i, q));
    for (int q = 0; q < scores.cols; q++) total += expf(scores(i, q) - largest);
    norms(i, 0) = largest;
    norms(i, 1) = total;
    losses(i, 0) = weight * (logf(total) + (largest - scores(i, targets[i])));
}

KERNEL softmaxLossGradient(Matrix dScores, Matrix norms, Matrix scores, Indices targets, float weight) {
    ELEMENT(i, j, dScores);
    if (targets[i] < 0) return;
    dScores(i, j) += weight * (expf(scores(i, j) - norms(i, 0)) / norms(i, 1) - (j == targets[i] ? 1 : 0));
}
