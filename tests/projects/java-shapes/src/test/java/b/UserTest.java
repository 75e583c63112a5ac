package b;

class UserTest {
    User<?> user;
}
