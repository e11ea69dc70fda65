% Trains and predicts from MATLAB or Octave, through the hrrp command, which must be on the PATH.

% Stand-ins for your own data: profiles in the rows of X, and their classes in y.
assert(system('hrrp simulate aircraft -o simulated --train-rows 3000 --test-rows 1000') == 0);
assert(system('hrrp convert simulated/train.npz -o train.mat') == 0);
assert(system('hrrp convert simulated/test.npz -o test.mat') == 0);
train = load('train.mat');
test = load('test.mat');

X = train.X;
y = cellstr(train.y);  % Only MATLAB can read its string and categorical arrays.
group = train.group;
save('mine.mat', 'X', 'y', 'group', '-v7');

assert(system('hrrp train mine.mat -o model.hrrp') == 0);
assert(system('hrrp predict model.hrrp test.mat -o result.mat') == 0);
result = load('result.mat');

known = ismember(test.y, y);
fprintf('%.1f%% of the known profiles got their class\n', 100 * mean(strcmp(result.label(known), test.y(known))));
fprintf('%.1f%% of the others were called unknown\n', 100 * mean(strcmp(result.label(~known), 'unknown')));
