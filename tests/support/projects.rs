//! Small Python and Java projects with passing tests.

use std::path::Path;

use serde_json::Value;

use super::{Outcome, Repo};

pub const SHOP: &str = "src/shop/prices.py";
pub const PRICES: &str = "\
RATE = 10


def discount(total):
    if total > 100:
        return total - RATE
    return total


def shipping(weight):
    if weight > 5:
        return 9
    return 3


def checkout(total, weight):
    return discount(total) + shipping(weight)
";
pub const PRICE_TESTS: &str = "\
from shop.prices import checkout, discount, shipping


def test_small():
    assert discount(50) == 50


def test_light():
    assert shipping(1) == 3


def test_checkout():
    assert checkout(200, 9) == 199
";

pub const CART: &str = "core/src/main/java/shop/Cart.java";
const CART_SOURCE: &str = "\
package shop;

public class Cart {
    public static int discount(int total) {
        if (total > 100) {
            return total - 10;
        }
        return total;
    }

    public static int shipping(int weight) {
        if (weight > 5) {
            return 9;
        }
        return 3;
    }
}
";
pub const CART_TESTS: &str = "core/src/test/java/shop/CartTest.java";
const JUNIT_4_TESTS: &str = "\
package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Ignore;
import org.junit.Test;

public class CartTest {
    @Test public void small() { assertEquals(50, Cart.discount(50)); }
    @Test public void light() { assertEquals(3, Cart.shipping(1)); }
    @Ignore @Test public void later() { assertEquals(0, Cart.shipping(0)); }
}
";
pub const TILL: &str = "app/src/main/java/shop/app/Till.java";
const TILL_SOURCE: &str = "\
package shop.app;

import shop.Cart;

public class Till {
    public int checkout(int total, int weight) {
        return Cart.discount(total) + Cart.shipping(weight);
    }
}
";
const JUNIT_5_TESTS: &str = "\
package shop.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TillTest {
    @DisplayName(\"a large order\") @Test void large() { assertEquals(193, new Till().checkout(200, 1)); }

    @Nested class Small {
        @ParameterizedTest @ValueSource(ints = {1, 2})
        void plain(int total) { assertEquals(total + 3, new Till().checkout(total, 1)); }
    }
}
";

/// It has a literal `argLine` and a JaCoCo of its own.
const PARENT_POM: &str = "\
<project><modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version><packaging>pom</packaging>
  <modules><module>core</module><module>app</module></modules>
  <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
  <build><plugins>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version>
      <configuration><argLine>-Xmx200m</argLine></configuration></plugin>
    <plugin><groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>0.8.12</version>
      <executions><execution><goals><goal>prepare-agent</goal></goals></execution></executions></plugin>
  </plugins></build>
</project>
";
const GRADLE_BUILD: &str = "\
subprojects {
    apply plugin: 'java'
    apply plugin: 'jacoco'
    repositories { mavenCentral() }
    test { jvmArgs = ['-Xmx200m'] }
}
project(':core') { dependencies { testImplementation 'junit:junit:4.13.2' } }
project(':app') {
    dependencies {
        implementation project(':core')
        testImplementation 'org.junit.jupiter:junit-jupiter:5.11.4'
        testRuntimeOnly 'org.junit.platform:junit-platform-launcher:1.11.4'
    }
    test { useJUnitPlatform() }
}
";

impl Repo {
    pub fn python() -> Self {
        let repo = Self::new();
        repo.commit(
            "Add the shop",
            &[
                ("src/shop/__init__.py", ""),
                (SHOP, PRICES),
                ("tests/test_prices.py", PRICE_TESTS),
            ],
        );
        repo
    }

    /// Two modules: `core` with JUnit 4, and `app` with JUnit 5.
    pub fn maven() -> Self {
        let module = |name: &str, dependencies: &[[&str; 4]]| {
            let dependency = |[group, artifact, version, scope]: &[&str; 4]| {
                format!(
                    "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version><scope>{scope}</scope></dependency>"
                )
            };
            let parent = "<parent><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version></parent>";
            let dependencies: String = dependencies.iter().map(dependency).collect();
            format!(
                "<project><modelVersion>4.0.0</modelVersion>{parent}<artifactId>{name}</artifactId><dependencies>{dependencies}</dependencies></project>"
            )
        };
        let core = module("core", &[["junit", "junit", "4.13.2", "test"]]);
        let app = module(
            "app",
            &[
                ["shop", "core", "1", "compile"],
                ["org.junit.jupiter", "junit-jupiter", "5.11.4", "test"],
            ],
        );
        Self::java(&[
            ("pom.xml", PARENT_POM),
            ("core/pom.xml", &core),
            ("app/pom.xml", &app),
        ])
    }

    /// The same two modules.
    pub fn gradle() -> Self {
        Self::java(&[
            ("settings.gradle", "include 'core', 'app'\n"),
            ("build.gradle", GRADLE_BUILD),
        ])
    }

    fn java(build: &[(&str, &str)]) -> Self {
        // These JVMs end before the optimizing compiler pays off.
        let mut repo = Self::new().with_variable(
            "JAVA_TOOL_OPTIONS",
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        );
        // Downloads are shared between tests, and Maven's go to the real home folder whatever HOME says.
        let downloads = Path::new(env!("CARGO_TARGET_TMPDIR"));
        repo = repo.with_variable(
            "GRADLE_USER_HOME",
            std::env::home_dir()
                .unwrap()
                .join(".cache/forewarn-dev/gradle-home")
                .display(),
        );
        repo = repo.with_variable("XDG_CACHE_HOME", downloads.join(build[0].0).display());
        let till_tests = ("app/src/test/java/shop/app/TillTest.java", JUNIT_5_TESTS);
        repo.commit(
            "Add the shop",
            &[
                &[
                    (CART, CART_SOURCE),
                    (CART_TESTS, JUNIT_4_TESTS),
                    (TILL, TILL_SOURCE),
                    till_tests,
                ],
                build,
            ]
            .concat(),
        );
        repo
    }

    /// `forewarn test` as JSON.
    pub fn test(&self, arguments: &[&str]) -> Outcome {
        self.run(&[&["--format", "json", "test"], arguments].concat())
    }

    /// `forewarn generate` as JSON.
    pub fn generate(&self, arguments: &[&str]) -> Outcome {
        self.run(&[&["--format", "json", "generate"], arguments].concat())
    }

    /// Commits one replacement.
    pub fn change(&self, path: &str, old: &str, new: &str) -> String {
        self.replace(path, old, new);
        self.commit("Change the shop", &[])
    }

    /// One file's entry in `forewarn diff`.
    #[track_caller]
    pub fn diff_of(&self, path: &str, arguments: &[&str]) -> Value {
        let diff = self.json(&[&["diff"], arguments].concat());
        let file = diff["files"]
            .as_array()
            .unwrap()
            .iter()
            .find(|file| file["path"] == path);
        file.unwrap_or_else(|| panic!("{path} is not in {diff:#}"))
            .clone()
    }
}

impl Outcome {
    /// `id outcome`, in the order run.
    #[track_caller]
    pub fn tests(&self) -> Vec<String> {
        let row = |test: &Value| {
            format!(
                "{} {}",
                test["id"].as_str().unwrap(),
                test["outcome"].as_str().unwrap()
            )
        };
        self.json()["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(row)
            .collect()
    }

    /// The verdict of `generate`, and the names of the kept tests, with `!` before those that fail.
    #[track_caller]
    pub fn generated(&self) -> String {
        let (json, mut words) = (self.json(), Vec::new());
        assert_eq!(self.status, i32::from(json["verdict"] == "defect"));
        words.push(json["verdict"].as_str().unwrap().to_owned());
        for test in json["tests"].as_array().unwrap() {
            let name = test["id"]
                .as_str()
                .unwrap()
                .rsplit([':', '#'])
                .next()
                .unwrap();
            words.push(format!(
                "{}{name}",
                if test["fails"] == true { "!" } else { "" }
            ));
        }
        words.join(" ")
    }

    #[track_caller]
    pub fn sorted_tests(&self) -> Vec<String> {
        let mut tests = self.tests();
        tests.sort();
        tests
    }
}
