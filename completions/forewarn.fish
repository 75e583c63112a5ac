# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_forewarn_global_optspecs
    string join \n C= plan= format= device= sentence-model= h/help V/version
end

function __fish_forewarn_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_forewarn_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_forewarn_using_subcommand
    set -l cmd (__fish_forewarn_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c forewarn -n "__fish_forewarn_needs_command" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c forewarn -n "__fish_forewarn_needs_command" -l plan -d 'In the interactive view, work through this manual test plan' -r -F
complete -c forewarn -n "__fish_forewarn_needs_command" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_needs_command" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_needs_command" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_needs_command" -s V -l version -d 'Print version'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "check" -d 'Say whether the branch is ready to push: run the affected tests, and look for what they miss'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "risk" -d 'Score commits or uncommitted work, with reasons and advice'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "diff" -d 'Show the methods that a change touched, and the changed lines that no test ran'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "test" -d 'Run the tests, and record what each one did and covered'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "generate" -d 'Generate tests that show what behaviour a commit changed, or that cover new code'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "triage" -d 'Rank the methods most likely to be behind the failing tests'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "culprit" -d 'Find the commits that made tests fail'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "order" -d 'Propose an order for tests, or for integrating classes'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "ci" -d 'Predict the build, or simulate batching builds'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "import" -d 'Record other tools\' test and coverage reports, or CI builds'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "forget" -d 'Take a run of tests off the record, such as one with a wrong setup'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "label" -d 'Tell the predictor that a commit was defective, or clean'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "hook" -d 'Manage the pre-push hook'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "index" -d 'Catch up with the history now (other commands do so by themselves)'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "export" -d 'Write what was mined as CSV'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "eval" -d 'Backtest, to see how far to trust the scores'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "doctor" -d 'Report the test runner and the tools that were found'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "man" -d 'Write a man page for each command into a folder'
complete -c forewarn -n "__fish_forewarn_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand check" -l budget -d 'How long it may take, such as 30s or 5m' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand check" -l fail-under -d 'Also exit with 1 if patch coverage is below PCT' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand check" -l runner -d 'Which runner to use [default: by the project\'s files]' -r -f -a "pytest\t''
unittest\t'Python\'s own runner, or Django\'s'
maven\t''
gradle\t''
command\t'The configured `test.command`'"
complete -c forewarn -n "__fish_forewarn_using_subcommand check" -l timeout -d 'The longest wait for the next test to end [default: 10m, or as configured]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand check" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand check" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand check" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand check" -l cold -d 'Start the runner afresh, in the way that you would yourself'
complete -c forewarn -n "__fish_forewarn_using_subcommand check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand risk" -s n -l max-count -d 'At most N commits, going back from REV' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand risk" -l model -d '[default: logistic, or as configured]' -r -f -a "boosted\t'Built-in trees, with a correction that it learns from the history'
logistic\t'Starts from a linear prior and learns from the history'
prior\t'That linear prior, which learns nothing'
lines-added\t'Ranks commits by lines added alone'
code-added\t'Ranks commits by lines of production code added alone'
odasc\t'Bagged Hoeffding trees that learn from fixes and the waiting time'
humla\t'ODaSC that also learns from a person\'s look at flagged commits'
eco-humla\t'HumLa that asks the more often, the surer it is'
auditee\t'ODaSC that also learns from what generated tests find'"
complete -c forewarn -n "__fish_forewarn_using_subcommand risk" -l selector -d 'Which commits get generated tests [default: adaptive, or as configured]' -r -f -a "adaptive\t'Risk, times the chance that tests find something, learned from earlier test runs'
risk\t'The riskiest commits'
threshold\t'Every commit predicted defective, whatever the budget (the paper\'s static selector)'
dqn\t'The paper\'s deep Q-network; needs the libtorch worker'
none\t'No commit'"
complete -c forewarn -n "__fish_forewarn_using_subcommand risk" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand risk" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand risk" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand risk" -l staged -d 'Score what is staged, as if committed now'
complete -c forewarn -n "__fish_forewarn_using_subcommand risk" -l worktree -d 'Score all uncommitted work, untracked files included'
complete -c forewarn -n "__fish_forewarn_using_subcommand risk" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand diff" -l coverage -d 'A report on the new code, in place of stored runs' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand diff" -l base-coverage -d 'A report on the old code, for coverage gained and lost' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand diff" -l fail-under -d 'Exit with 1 if patch coverage is below PCT' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand diff" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand diff" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand diff" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -s k -d 'Run the tests whose names match, as in "cart and not slow"' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l commit -d 'Test this commit in a scratch checkout, in place of the working tree' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l since -d 'Where the change starts [default: the merge base]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l budget -d 'Stop after this long, such as 30s or 5m' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l shard -d 'Run part I of N parts of equal length' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l order -d 'Which tests run first' -r -f -a "failures\t'Those likeliest to fail'
integration\t'Those of the classes that others depend on, as in `order classes`'"
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l model -r -f -a "default\t'Past results, coverage, imports and text together'
logistic\t'The paper\'s method, with logistic regression'
knn\t'The paper\'s method, with k-nearest neighbours'
forest\t'The paper\'s method, with a random forest'
boosting\t'The paper\'s method, with gradient boosting'
mlp\t'The paper\'s method, with a multi-layer perceptron; needs the libtorch worker'"
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l encoder -d 'How texts become vectors' -r -f -a "tfidf\t'Shared words, weighted by their rarity'
sbert\t'Sentence-BERT, which compares meanings; needs the libtorch worker'"
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l objective -r -f -a "failures\t'Most likely to fail first'
time\t'Most likely to fail per second first'"
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l runner -d 'Which runner to use [default: by the project\'s files]' -r -f -a "pytest\t''
unittest\t'Python\'s own runner, or Django\'s'
maven\t''
gradle\t''
command\t'The configured `test.command`'"
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l timeout -d 'The longest wait for the next test to end [default: 10m, or as configured]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -s w -l watch -d 'On each save, run the last failures and the tests that the edit can affect'
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -s x -l exitfirst -d 'Stop at the first failure'
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l lf -d 'Run the tests that failed last, or all if none did'
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -s s -l show-output -d 'Show what the tests print, as it comes'
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l pdb -d 'Open the debugger where a test fails'
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l cached -d 'Use the stored results if the tree, the arguments and the environment are the same'
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l affected -d 'Leave out the tests that the change does not reach'
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l no-order -d 'Keep the runner\'s own order'
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -l cold -d 'Start the runner afresh, in the way that you would yourself'
complete -c forewarn -n "__fish_forewarn_using_subcommand test" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l generator -d '[default: amplify, or as configured]' -r -f -a "amplify\t'Variants of the project\'s own tests'
pynguin\t'Search, for Python'
evosuite\t'Search, for Java'
llm\t'A language model at `generate.endpoint`'
command\t'The configured `generate.command`'"
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l budget -d 'How long the whole job may take [default: 60s for amplify, else 3m, or as configured]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l seed -d 'Where the search starts' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l for-hook -d 'The hook\'s background job: these commits in turn, without the repository\'s config' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l runner -d 'Which runner to use [default: by the project\'s files]' -r -f -a "pytest\t''
unittest\t'Python\'s own runner, or Django\'s'
maven\t''
gradle\t''
command\t'The configured `test.command`'"
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l timeout -d 'The longest wait for the next test to end [default: 10m, or as configured]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l worktree -d 'Take the uncommitted work instead'
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l cover -d 'Write tests for the changed lines that no test runs'
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l cached -d 'Use the tests on record for this commit, if there are any'
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l save -d 'Add the kept tests to the project, as new files'
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -l cold -d 'Start the runner afresh, in the way that you would yourself'
complete -c forewarn -n "__fish_forewarn_using_subcommand generate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l good -d 'A commit where they passed [default: the last one on record, else the merge base]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l technique -r -f -a "default\t'Coverage, changes, traces and names together'
ochiai\t''
code-change\t'The number of changed lines'
coverage-change\t'The number of lines that the failing tests newly run'
coverage-execution\t'The number of lines run from the first newly run one on'
ochiai+cc\t''
ochiai+covc\t''
ochiai+cove\t''
ochiai+covc+cc\t''
ochiai+cove+cc\t''"
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l budget -d 'How long --confirm may take' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -s n -l max-count -d 'At most N suspects [default: 5 for each group as text, and all as JSON]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l runner -d 'Which runner to use [default: by the project\'s files]' -r -f -a "pytest\t''
unittest\t'Python\'s own runner, or Django\'s'
maven\t''
gradle\t''
command\t'The configured `test.command`'"
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l timeout -d 'The longest wait for the next test to end [default: 10m, or as configured]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l confirm -d 'Find a smallest set of changes whose undoing makes the tests pass, in a scratch checkout'
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l patch -d 'Do as --confirm, and print only the patch that would undo those changes'
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -l cold -d 'Start the runner afresh, in the way that you would yourself'
complete -c forewarn -n "__fish_forewarn_using_subcommand triage" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand culprit" -l strategy -r -f -a "auto\t'Bisect for each failing test, sharing the runs'
ridec\t'Roll back one commit at a time'"
complete -c forewarn -n "__fish_forewarn_using_subcommand culprit" -l runner -d 'Which runner to use [default: by the project\'s files]' -r -f -a "pytest\t''
unittest\t'Python\'s own runner, or Django\'s'
maven\t''
gradle\t''
command\t'The configured `test.command`'"
complete -c forewarn -n "__fish_forewarn_using_subcommand culprit" -l timeout -d 'The longest wait for the next test to end [default: 10m, or as configured]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand culprit" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand culprit" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand culprit" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand culprit" -l cold -d 'Start the runner afresh, in the way that you would yourself'
complete -c forewarn -n "__fish_forewarn_using_subcommand culprit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and not __fish_seen_subcommand_from tests classes help" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and not __fish_seen_subcommand_from tests classes help" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and not __fish_seen_subcommand_from tests classes help" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and not __fish_seen_subcommand_from tests classes help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and not __fish_seen_subcommand_from tests classes help" -f -a "tests" -d 'List the tests, likeliest to fail first'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and not __fish_seen_subcommand_from tests classes help" -f -a "classes" -d 'Plan the integration of classes, with the cheapest stubs'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and not __fish_seen_subcommand_from tests classes help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -l plan -d 'Order this manual plan, a CSV or xlsx of ids and steps' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -s n -l max-count -d 'At most N tests [default: 20 as text, and otherwise all]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -l for -d 'Print arguments for this runner, one a line' -r -f -a "pytest\t''
unittest\t'Python\'s own runner, or Django\'s'
maven\t''
gradle\t''
command\t'The configured `test.command`'"
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -l out -d 'Also write the order to FILE as CSV' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -l model -r -f -a "default\t'Past results, coverage, imports and text together'
logistic\t'The paper\'s method, with logistic regression'
knn\t'The paper\'s method, with k-nearest neighbours'
forest\t'The paper\'s method, with a random forest'
boosting\t'The paper\'s method, with gradient boosting'
mlp\t'The paper\'s method, with a multi-layer perceptron; needs the libtorch worker'"
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -l encoder -d 'How texts become vectors' -r -f -a "tfidf\t'Shared words, weighted by their rarity'
sbert\t'Sentence-BERT, which compares meanings; needs the libtorch worker'"
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -l objective -r -f -a "failures\t'Most likely to fail first'
time\t'Most likely to fail per second first'"
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -l affected -d 'Leave out the tests that the change does not reach'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from tests" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l graph -d 'Order this JSON graph, in place of source' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l changed -d 'Only the classes that a change touches, and those that depend on them [default: the branch]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l by -d 'Give the plan for packages or modules, with the references that would break their cycles' -r -f -a "class\t''
package\t''
module\t'A source file where that is a module, and else a module of the build'"
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l write-stubs -d 'Write the skeleton of an integration test into DIR for each step that needs stubs' -r -f -a "(__fish_complete_directories)"
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l solver -r -f -a "exact\t'The cheapest order, with proof'
greedy\t'Eades, Lin and Smyth\'s heuristic'
lm-cito\t'The paper\'s reinforcement learning; needs the libtorch worker'
dao-cito\t'LM-CITO without its Lyapunov reward'
cd-cito\t'LM-CITO without its Lyapunov reward or its aggregation'"
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l time-limit -d 'After this long, give the best order so far' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l episodes -d 'How many episodes a learning solver trains for' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l seed -d 'Where a learning solver starts' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l priority-weight -d 'The cost worth paying to move the most important or fault-prone class from last to first' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l export-graph -d 'Also write the graph to FILE: as Graphviz (.dot, .gv), Mermaid (.mmd, .md) or else JSON' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l measures -d 'Also show the cost of each stub, and the research measures of the order'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l static -d 'Leave out calls that reach a class only through its supertype'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -l verify -d 'Check the solver against the metamorphic relations, and exit with 1 if one fails'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from classes" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from help" -f -a "tests" -d 'List the tests, likeliest to fail first'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from help" -f -a "classes" -d 'Plan the integration of classes, with the cheapest stubs'
complete -c forewarn -n "__fish_forewarn_using_subcommand order; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and not __fish_seen_subcommand_from predict simulate help" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and not __fish_seen_subcommand_from predict simulate help" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and not __fish_seen_subcommand_from predict simulate help" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and not __fish_seen_subcommand_from predict simulate help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and not __fish_seen_subcommand_from predict simulate help" -f -a "predict" -d 'Give the chance that a push fails CI, and say whether to build it now'
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and not __fish_seen_subcommand_from predict simulate help" -f -a "simulate" -d 'Find out whether batching builds would save time'
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and not __fish_seen_subcommand_from predict simulate help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from predict" -l branch -d 'The branch that will be built [default: the current one, or else the main one]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from predict" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from predict" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from predict" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from predict" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l calibration -d 'Take the numbers from this JSON file' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l project -d 'Which of the file\'s projects' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l runs -d 'How often each policy is simulated' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l commits -d 'The commits in a run' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l seed -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l commit-rate -d 'What if there were N commits in a working day' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l failure-rate -d 'What if this share of commits failed' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l duration -d 'What if a build took this long, such as 12m' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l servers -d 'What if N builds could run at once' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l working-hours -d 'What if a working day had N hours [default: 8]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from simulate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from help" -f -a "predict" -d 'Give the chance that a push fails CI, and say whether to build it now'
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from help" -f -a "simulate" -d 'Find out whether batching builds would save time'
complete -c forewarn -n "__fish_forewarn_using_subcommand ci; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand import" -l commit -d 'The commit that the reports are of [default: the working tree]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand import" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand import" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand import" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand import" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand forget" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand forget" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand forget" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand forget" -l list -d 'Show the runs, and forget none'
complete -c forewarn -n "__fish_forewarn_using_subcommand forget" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand label" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand label" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand label" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand label" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall pre-push help" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall pre-push help" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall pre-push help" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall pre-push help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall pre-push help" -f -a "install" -d 'Add forewarn to this repository\'s pre-push hook, and index the history'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall pre-push help" -f -a "uninstall" -d 'Take forewarn out of the pre-push hook'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall pre-push help" -f -a "pre-push" -d 'What the hook runs; takes git\'s arguments and input'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall pre-push help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from install" -l check -d 'Run `check` on each push, and stop the push for a new failure or a crash [default: 60s]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from install" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from install" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from install" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from pre-push" -l gate-status -d 'The exit status with which a gate stops the push' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from pre-push" -l check -d 'Run `check` on what is pushed, for this long' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from pre-push" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from pre-push" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from pre-push" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from pre-push" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "install" -d 'Add forewarn to this repository\'s pre-push hook, and index the history'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "uninstall" -d 'Take forewarn out of the pre-push hook'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "pre-push" -d 'What the hook runs; takes git\'s arguments and input'
complete -c forewarn -n "__fish_forewarn_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand index" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand index" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand index" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand index" -l rebuild -d 'Throw the cache away first; labels are kept'
complete -c forewarn -n "__fish_forewarn_using_subcommand index" -l for-hook -d 'The hook\'s background job, which must not start libtorch'
complete -c forewarn -n "__fish_forewarn_using_subcommand index" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and not __fish_seen_subcommand_from risk help" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and not __fish_seen_subcommand_from risk help" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and not __fish_seen_subcommand_from risk help" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and not __fish_seen_subcommand_from risk help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and not __fish_seen_subcommand_from risk help" -f -a "risk" -d 'Every commit but merges, with its features and the fixes that indict it'
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and not __fish_seen_subcommand_from risk help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and __fish_seen_subcommand_from risk" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and __fish_seen_subcommand_from risk" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and __fish_seen_subcommand_from risk" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and __fish_seen_subcommand_from risk" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and __fish_seen_subcommand_from help" -f -a "risk" -d 'Every commit but merges, with its features and the fixes that indict it'
complete -c forewarn -n "__fish_forewarn_using_subcommand export; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -f -a "risk" -d 'Replay the risk predictor over this repository, or over a recorded stream'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -f -a "triage" -d 'Rank the methods of recorded failures'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -f -a "tests" -d 'Replay the test order over recorded runs'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -f -a "builds" -d 'Replay the build predictor over recorded builds'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -f -a "embed" -d 'Print the sentence embeddings of a JSON list of texts'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -f -a "prior" -d 'Fit a prior to these repositories and print it'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and not __fish_seen_subcommand_from risk triage tests builds embed prior help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from risk" -l model -d '[default: logistic, or as configured]' -r -f -a "boosted\t'Built-in trees, with a correction that it learns from the history'
logistic\t'Starts from a linear prior and learns from the history'
prior\t'That linear prior, which learns nothing'
lines-added\t'Ranks commits by lines added alone'
code-added\t'Ranks commits by lines of production code added alone'
odasc\t'Bagged Hoeffding trees that learn from fixes and the waiting time'
humla\t'ODaSC that also learns from a person\'s look at flagged commits'
eco-humla\t'HumLa that asks the more often, the surer it is'
auditee\t'ODaSC that also learns from what generated tests find'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from risk" -l selector -d 'Which commits get generated tests [default: adaptive, or as configured]' -r -f -a "adaptive\t'Risk, times the chance that tests find something, learned from earlier test runs'
risk\t'The riskiest commits'
threshold\t'Every commit predicted defective, whatever the budget (the paper\'s static selector)'
dqn\t'The paper\'s deep Q-network; needs the libtorch worker'
none\t'No commit'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from risk" -l test-share -d 'The share of commits that may be tested [default: 0.2, or as configured]' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from risk" -l out -d 'Write each prediction to FILE as CSV' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from risk" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from risk" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from risk" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from risk" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from triage" -l technique -r -f -a "default\t'Coverage, changes, traces and names together'
ochiai\t''
code-change\t'The number of changed lines'
coverage-change\t'The number of lines that the failing tests newly run'
coverage-execution\t'The number of lines run from the first newly run one on'
ochiai+cc\t''
ochiai+covc\t''
ochiai+cove\t''
ochiai+covc+cc\t''
ochiai+cove+cc\t''"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from triage" -l truth -d 'The faulty methods of each case [default: a truth.json beside the cases or their folder]' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from triage" -l out -d 'Write each ranking to FILE as a line of JSON' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from triage" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from triage" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from triage" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from triage" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from tests" -l out -d 'Write each run\'s order to FILE as a line of JSON' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from tests" -l model -r -f -a "default\t'Past results, coverage, imports and text together'
logistic\t'The paper\'s method, with logistic regression'
knn\t'The paper\'s method, with k-nearest neighbours'
forest\t'The paper\'s method, with a random forest'
boosting\t'The paper\'s method, with gradient boosting'
mlp\t'The paper\'s method, with a multi-layer perceptron; needs the libtorch worker'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from tests" -l encoder -d 'How texts become vectors' -r -f -a "tfidf\t'Shared words, weighted by their rarity'
sbert\t'Sentence-BERT, which compares meanings; needs the libtorch worker'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from tests" -l objective -r -f -a "failures\t'Most likely to fail first'
time\t'Most likely to fail per second first'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from tests" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from tests" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from tests" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from tests" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from builds" -l out -d 'Write each prediction to FILE as CSV' -r -F
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from builds" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from builds" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from builds" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from builds" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from embed" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from embed" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from embed" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from embed" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from prior" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from prior" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from prior" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from prior" -l trees -d 'Fit the default model\'s trees, in place of the linear prior'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from prior" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from help" -f -a "risk" -d 'Replay the risk predictor over this repository, or over a recorded stream'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from help" -f -a "triage" -d 'Rank the methods of recorded failures'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from help" -f -a "tests" -d 'Replay the test order over recorded runs'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from help" -f -a "builds" -d 'Replay the build predictor over recorded builds'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from help" -f -a "embed" -d 'Print the sentence embeddings of a JSON list of texts'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from help" -f -a "prior" -d 'Fit a prior to these repositories and print it'
complete -c forewarn -n "__fish_forewarn_using_subcommand eval; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand doctor" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand doctor" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand doctor" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand doctor" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand completions" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand completions" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand completions" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand completions" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand man" -l format -d 'How to print results' -r -f -a "text\t''
json\t''
markdown\t'For a pull request; `check` and `diff` only'
github\t'Annotations for GitHub Actions; `check` only'
lines\t'As path:line: message, for editors; `check` only'
csv\t'For a spreadsheet; `order tests` only'"
complete -c forewarn -n "__fish_forewarn_using_subcommand man" -l device -d 'Where the neural methods run: auto, cpu, cuda, cuda:N or mps' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand man" -l sentence-model -d 'For --encoder sbert: a name on the Hugging Face hub, or a folder' -r
complete -c forewarn -n "__fish_forewarn_using_subcommand man" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "check" -d 'Say whether the branch is ready to push: run the affected tests, and look for what they miss'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "risk" -d 'Score commits or uncommitted work, with reasons and advice'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "diff" -d 'Show the methods that a change touched, and the changed lines that no test ran'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "test" -d 'Run the tests, and record what each one did and covered'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "generate" -d 'Generate tests that show what behaviour a commit changed, or that cover new code'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "triage" -d 'Rank the methods most likely to be behind the failing tests'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "culprit" -d 'Find the commits that made tests fail'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "order" -d 'Propose an order for tests, or for integrating classes'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "ci" -d 'Predict the build, or simulate batching builds'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "import" -d 'Record other tools\' test and coverage reports, or CI builds'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "forget" -d 'Take a run of tests off the record, such as one with a wrong setup'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "label" -d 'Tell the predictor that a commit was defective, or clean'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "hook" -d 'Manage the pre-push hook'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "index" -d 'Catch up with the history now (other commands do so by themselves)'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "export" -d 'Write what was mined as CSV'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "eval" -d 'Backtest, to see how far to trust the scores'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "doctor" -d 'Report the test runner and the tools that were found'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "man" -d 'Write a man page for each command into a folder'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and not __fish_seen_subcommand_from check risk diff test generate triage culprit order ci import forget label hook index export eval doctor completions man help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from order" -f -a "tests" -d 'List the tests, likeliest to fail first'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from order" -f -a "classes" -d 'Plan the integration of classes, with the cheapest stubs'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from ci" -f -a "predict" -d 'Give the chance that a push fails CI, and say whether to build it now'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from ci" -f -a "simulate" -d 'Find out whether batching builds would save time'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "install" -d 'Add forewarn to this repository\'s pre-push hook, and index the history'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "uninstall" -d 'Take forewarn out of the pre-push hook'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "pre-push" -d 'What the hook runs; takes git\'s arguments and input'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from export" -f -a "risk" -d 'Every commit but merges, with its features and the fixes that indict it'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from eval" -f -a "risk" -d 'Replay the risk predictor over this repository, or over a recorded stream'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from eval" -f -a "triage" -d 'Rank the methods of recorded failures'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from eval" -f -a "tests" -d 'Replay the test order over recorded runs'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from eval" -f -a "builds" -d 'Replay the build predictor over recorded builds'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from eval" -f -a "embed" -d 'Print the sentence embeddings of a JSON list of texts'
complete -c forewarn -n "__fish_forewarn_using_subcommand help; and __fish_seen_subcommand_from eval" -f -a "prior" -d 'Fit a prior to these repositories and print it'
